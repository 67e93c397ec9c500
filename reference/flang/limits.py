"""The limits of the language. Past one, the compiler stops with `FLANG_LIMIT`.

They exist so that no input can make a stage take more than close to linear time and memory.
"""

MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_PARAMETERS = 100  # The JVM allows 255 slots, and a number takes two.
MAX_NESTING = 500  # Brackets and blocks inside one another.
MAX_COMBINING_MARKS = 1_000  # Normalising sorts each run of marks.
MAX_TREE_DEPTH = 10_000  # Every stage recurses over the tree.
MAX_TYPE_NODES = 10_000  # Aliases and unification can double a type at each step.
MAX_SPECIALISATIONS = 100_000  # Generic calls can double their number at each level.
MAX_INSTANCES = 100_000  # Sets of function values are exponentially many.
MAX_SIZE_CHANGE_GRAPHS = 100_000  # The closure is exponential in the parameters.
MAX_FUNCTION_NODES = 1_000_000  # A monad block copies its rest once per carrier.
MAX_SPECIALISED_NODES = 10_000_000
MAX_COMPILE_TIME_WORK = 100_000_000  # A total function may still run for years.
MAX_CONSTANT_BYTES = 64 * 1024 * 1024  # Values share their parts, and constants do not.
MAX_SEEDS = 1_000_000  # `flang test` executes a run once for each.

DEFAULT_MAX_STEPS = 1_000_000
DEFAULT_MAX_DEPTH = 100_000
