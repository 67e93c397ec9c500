"""{{banner}}

The runtime. It is the same for every module, so several can share a folder.
"""
