"""The models: `planning/` has those of planned text, and `imitation/` those of records.

`comparisons/` has the systems that the papers compare theirs with, and `pretrained/` a fine-tuned
Hugging Face model for either kind of corpus.

A new model is a file with a subclass of `interface.Model`, and an entry in `registry.MODELS`. It
can then be trained, resumed, decoded and scored. The other modules are parts that models share.
"""
