"""Where haystacks come from: files, which may be compressed, and the columns of data frames."""
