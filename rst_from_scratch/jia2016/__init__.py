"""Jia et al. (2016): read the EDUs from left to right, and build a dependency tree one action at a time.

    arc_standard.py   section 4       the actions, with no network; its stacks are in linked.py
    oracle.py         not the paper   the actions that build a gold tree
    features.py       section 5.1     a document as numbers
    model.py          section 5       from those numbers to a tree and a loss: begin here
    training.py       section 6       the training loop
    settings.py       section 6       the switches of Tables 2 to 4, and the numbers that training uses
    trained.py        not the paper   the result of training: a function from a document to its tree
    trace.py          not the paper   what `parse --trace` and the HTML page show of each step
    __main__.py       not the paper   the command: python -m rst_from_scratch.jia2016
    perceptron.py     section 6.2.3   the paper's baseline, with its own actions in arc_eager.py

An EDU, or elementary discourse unit, is roughly a clause. The result is an `Arc` for each: the position of
its `head` (None for the root), its `relation`, and `multinuclear`, which says that it is as important as its
head. A comment that begins with "Departure" marks where the code leaves the paper, and says why.

    python -m rst_from_scratch.jia2016 -o mine.npz
    rst-from-scratch parse story.txt --model mine.npz
"""
