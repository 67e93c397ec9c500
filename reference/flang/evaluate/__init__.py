"""The evaluator. It shares nothing with lowering, so it is the oracle for emitted code."""
