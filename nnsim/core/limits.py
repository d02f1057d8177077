"""How much nnsim takes on. docs/files.md lists these for users."""

MAX_DEPTH = 32
MAX_WIDTH = 4096
MAX_PARAMETERS = 2_000_000
MAX_SAMPLES = 100_000
MAX_SEQUENCE = 1000
MAX_DATA_CELLS = 60_000_000
MAX_NAME = 200  # characters
MAX_STEPS = 1_000_000_000
MAX_SEED = 2**31 - 1
MAX_WORK_BYTES = 2000 * 2**20  # all the numbers in a .nnsim file, before they are compressed
MAX_SAVED_BYTES = 3 * MAX_WORK_BYTES // 2  # that file: Base64 adds a third, and there is text

# Of one convolution or pooling layer; docs/convolution.md lists these.
MAX_FILTERS = 256
MAX_FILTER_WEIGHTS = 250_000
MAX_MAP_CELLS = 100_000
MAX_WINDOW_SIDE = 64
MAX_PADDING = 32
MAX_WINDOW_CELLS = 2_000_000  # that one sample's windows cover, a cell counted once for each

MOST_DROPPED = 0.95
MAX_BATCH_CELLS = 100_000_000  # of what a convolutional network cannot work out in pieces

# Of a table to import; docs/data.md lists these.
MAX_FILE_BYTES = 256 * 2**20
MAX_LINES = 3 * MAX_SAMPLES  # blank ones and comments included
MAX_LINE = 2_000_000  # characters
MAX_COLUMNS = 2 * MAX_WIDTH
MAX_CATEGORIES = 1000  # of one column
MAX_WORDS = 1_000_000  # different cells of text
MAX_SHEET_CELLS = 5_000_000
MAX_MEMBERS = 1000  # of a workbook or an .npz

# Of a folder of pictures; docs/data.md lists these.
MAX_FOLDER_ENTRIES = 3 * MAX_SAMPLES  # files of any kind, and subfolders
MAX_PICTURE_PIXELS = 64_000_000  # of one, before it is made smaller

MAX_UNITS = 1024  # of a Hopfield network
MAX_PATTERNS = 300
MAX_SWEEPS = 100

MAX_MAP_UNITS = 1024
MAX_MAP_WEIGHTS = 1_000_000
MAX_MAP_NUMBER = 1e100  # the size of a weight or of an input, so that its square can be stored

# The timeline forgets its oldest edits beyond these.
MAX_SEGMENTS = 100
MAX_HISTORY_NUMBERS = 2_000_000

DIVERGED = 1e12
