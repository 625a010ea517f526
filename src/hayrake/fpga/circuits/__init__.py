"""The hardware, in Amaranth. Each core's module also lays out the image that the core is loaded with."""
