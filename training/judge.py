"""Fine-tunes the classifier with which `training.evaluate --classifier` judges E2E's content."""

from collections.abc import Sequence

from corpora.errors import require_extra
from corpora.flags import Parser, from_flags, run_command
from training.evaluation.settings import Finetuning
from training.process import tune_process


def main(argv: Sequence[str] | None = None) -> None:
    parser = Parser(
        prog="python -m training.judge",
        usage="%(prog)s --corpus DIR --output JUDGE [options]",
        description=__doc__,
    )
    parser.add_settings(Finetuning, "settings")
    settings = from_flags(Finetuning, parser.parse_strictly(argv))
    require_extra("evaluate", "torch", "transformers")
    from training.evaluation.judge_folder import make_judge  # torch takes seconds to import

    make_judge(settings)


if __name__ == "__main__":
    tune_process()
    run_command(main)
