"""Package the printed compiler: the tarball, its checksum and the Homebrew formula."""
