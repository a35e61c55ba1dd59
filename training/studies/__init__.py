"""Human studies: Hua & Wang's (section 6.2 and A.3) and Lin et al.'s (section 5.4).

`making` draws the items, and writes the page from page/ and `guidelines.toml`. `key` records who
wrote what. `ratings` reads the raters' files, `tally` counts them, and `table` prints the result.
"""
