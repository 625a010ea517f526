"""Find every occurrence of one to ten million literal patterns in text, logs, genomes and binaries.

>>> from hayrake import Matcher
>>> Matcher(["he", "she", "hers"], ignore_case=True).find_all("USHERS").tolist()
[(1, 4, 1), (2, 4, 0), (2, 6, 2)]
"""

from hayrake.matcher import Matcher
from hayrake.scan.match import Match
from hayrake.scan.matches import Matches
from hayrake.stream import Stream

__all__ = ["Match", "Matcher", "Matches", "Stream"]
__version__ = "0.1.0"
