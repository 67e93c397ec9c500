"""flang from Python: `flang.load` compiles a module, and cffi calls its functions."""
