"""Text to tree: lexing, layout, parsing and expansions."""
