"""Every command and flag, defined once. The module named as a command runs it."""

from __future__ import annotations

from hayrake.cli.parsing import Flag, byte_size, encoding, integer, natural
from hayrake.options import ALGORITHMS, KINDS, WORD_RULES

PATTERNS = [
    Flag("-e --regexp TEXT", "a pattern, or several on separate lines", name="sources", collects=True),
    Flag(
        "-f --file LIST", "a file with a pattern on each line, or - for standard input", name="sources", collects=True
    ),
    Flag("--matcher SAVED", "a matcher from 'hayrake compile'"),
    Flag("--pattern-column NAME", "each LIST is a CSV or TSV table, with the patterns under this name or number"),
    Flag("--label-column NAME", "the table's column of labels"),
    Flag("--pattern-encoding NAME", "of each LIST (default: UTF-8, or else --encoding)", convert=encoding),
]
# Each of these sets the Matcher option of its name.
MATCHING = [
    Flag("-i --ignore-case", "match upper and lower case alike"),
    Flag("--no-ignore-case", "undo -i", name="ignore_case", value=False),
    Flag("-w --whole-words --word-regexp", "match only whole words"),
    Flag("--word-rule RULE", "what a word is (default: strict in grep, else text); implies -w", choices=WORD_RULES),
    Flag("--extra-word-chars CHARS", "count these as parts of words; implies -w"),
    Flag("--kind KIND", "which of overlapping matches to keep", choices=KINDS),
    Flag("--wildcard CHAR", "a character that matches any one"),
    Flag("--hex", "patterns are bytes, as in '4D 5A ?? 00', and inputs are searched as they are"),
    Flag("--max-mismatches NUM", "allow this many changed characters", convert=natural),
    Flag("--max-edits NUM", "allow this many changed, inserted or deleted characters", convert=natural),
    Flag("--dna", "ignore case, read IUPAC codes, and take FASTA and FASTQ record by record"),
    Flag("--both-strands", "find reverse complements too"),
    Flag("--algorithm NAME", "changes the speed, never the answer", choices=ALGORITHMS),
    Flag("-j --threads NUM", "the most to use (default: HAYRAKE_THREADS, or every core)", convert=natural),
]
ENCODING = Flag("--encoding NAME", "of inputs without a byte order mark (default: UTF-8)", convert=encoding)
INPUTS = [
    Flag("-r --recursive", "search every file below each directory, hidden ones included"),
    Flag("-R --dereference-recursive", "the same, and follow symbolic links"),
    Flag("--include GLOB", "search only files with such a name", name="globs", collects=True),
    Flag("--exclude GLOB", "skip files with such a name", name="globs", collects=True),
    Flag("--exclude-dir GLOB", "skip directories with such a name", name="directory_globs", collects=True),
    Flag("--no-decompress", "search gzip, bzip2, xz and zstd files as they are"),
    ENCODING,
    Flag("--label NAME", "what to call standard input"),
    Flag("--no-progress", "show no progress bar on a terminal"),
]
CLUSTER = [
    Flag("--mpi", "share the search among the ranks that mpiexec started"),
    Flag("--ship", "rank 0 reads the inputs and sends them, for hosts that share no file system"),
    Flag("--piece-size SIZE", "how much a thread or rank takes at a time, such as 16M", convert=byte_size),
]
GENERAL = [
    Flag("-s --no-messages", "print no notes, and say nothing of inputs that cannot be read"),
    Flag("--help", "show this help"),
    Flag("-V --version", "show the version"),
]
OUTPUT_HELP = "write to this file, which appears only once it is complete"
OUTPUT = Flag("-o --output FILE", OUTPUT_HELP)
LINES = [
    Flag("-F --fixed-strings", "changes nothing: patterns are always fixed strings"),
    Flag("-x --line-regexp", "match only whole lines"),
    Flag("-v --invert-match", "select the lines that do not match"),
    Flag("-m --max-count NUM", "stop after this many selected lines of each file", convert=integer),
    Flag("-z --null-data", "lines end with NUL"),
    Flag("--binary-files TYPE", "how to treat binary files", choices=("binary", "text", "without-match")),
    Flag("-a --text", "the same as --binary-files=text", name="binary_files", value="text"),
    Flag("-I", "the same as --binary-files=without-match", name="binary_files", value="without-match"),
]
LINE_OUTPUT = [
    Flag("-c --count", "print how many lines of each file are selected"),
    Flag("-l --files-with-matches", "print the names of files with a selected line", name="listed", value="matching"),
    Flag("-L --files-without-match", "print the names of the other files", name="listed", value="others"),
    Flag("-q --quiet --silent", "print nothing, and stop at the first selected line"),
    Flag("-o --only-matching", "print each match in place of its line"),
    Flag("-n --line-number", "print line numbers"),
    Flag("-b --byte-offset", "print byte offsets"),
    Flag("-H --with-filename", "print file names, even for one file", name="names", value=True),
    Flag("-h --no-filename", "print no file names", name="names", value=False),
    Flag("-Z --null", "end each file name with NUL"),
    Flag("-A --after-context NUM", "print this many lines after each selected one", convert=natural),
    Flag("-B --before-context NUM", "print this many lines before", convert=natural),
    Flag("-C --context NUM", "print this many on each side; -NUM does the same", convert=natural),
    Flag("--group-separator TEXT", "print this between groups of lines (default: --)"),
    Flag("--no-group-separator", "print nothing between them", name="group_separator", value=False),
    Flag(
        "--color --colour WHEN",
        "when to use colour (default: auto, which honours NO_COLOR)",
        value="auto",
        choices=("auto", "always", "never"),
    ),
    Flag("--line-buffered", "changes nothing: lines are always printed as soon as they are found"),
    Flag("--output FILE", OUTPUT_HELP),
]
ROWS = [
    Flag("--fields NAMES", "any of file,record,line,start,end,pattern,label,match,text,distance,strand"),
    Flag("--format FORMAT", "of the table (default: tsv, with a header)", choices=("tsv", "jsonl", "bed")),
    OUTPUT,
]
COUNTS = [Flag("--format FORMAT", "of the table (default: tsv, with a header)", choices=("tsv", "jsonl")), OUTPUT]
REPLACING = [
    Flag("--with TEXT", "what every match becomes (default: its pattern's label)", name="replacement"),
    Flag("--empty-deletes", "let an empty label delete its pattern's matches"),
    Flag("--in-place", "rewrite each file that has a match, keeping its permissions, compression and encoding"),
    Flag("-a --text", "let --in-place rewrite binary files too"),
    OUTPUT,
]


class Command:
    def __init__(self, **groups: list[Flag]) -> None:
        self.groups = {"patterns": PATTERNS, "matching": MATCHING, **groups, "general": GENERAL}
        self.flags = [flag for group in self.groups.values() for flag in group]


COMMANDS = {
    "grep": Command(lines=LINES, output=LINE_OUTPUT, inputs=INPUTS, cluster=CLUSTER),
    "find": Command(output=ROWS, inputs=INPUTS, cluster=CLUSTER),
    "count": Command(output=COUNTS, inputs=INPUTS, cluster=CLUSTER),
    "replace": Command(output=REPLACING, inputs=INPUTS),
    "compile": Command(files=[Flag("-o --output SAVED", "the file to save the matcher in"), ENCODING]),
}
