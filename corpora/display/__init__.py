"""Corpus text as people see it, on a terminal or a page.

`highlights` marks keyphrases and values, `safe_text` makes the text harmless, and `pages` renders
a template within the frame and the colours of page/.
"""
