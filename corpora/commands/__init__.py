"""The subcommands of `python -m corpora`: fetch, show, stats, report, verify, export and import.

Each is the module of its name, and `import` is `importing`. The other modules serve them: `folders`
checks the paths and tables that a user names, `distributions` prepares what is shown, `prompts`
words a row for another trainer, and page/ holds the report's templates.
"""
