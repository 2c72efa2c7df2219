"""Depth-first proof-number search, with deductions after every move and a table of lemmas.

A node's *proof* and *disproof* numbers estimate the work to show that its player wins, and loses.
The search follows the move that looks easiest to prove winning, until another looks easier.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from kaladont.game.board import Board
from kaladont.game.lemmas import Deductions, Lemma, LemmaTable, deduce, losing, winning

MAX_BYTES = 400_000_000  # for the tree, and as many for the lemmas
_SWITCH_FACTOR = 1.4  # the 1 + ε trick: leave a move once it looks this much harder than the next
_HISTORY_DECAY = 0.995  # of a move's wins and losses, at each new result
_HISTORY_WEIGHT = 0.6  # the power to which a move's odds count in the first estimate


class Task(NamedTuple):
    """A position, the nodes to spend on it, and the move that leads to it if that is the goal."""

    key: int
    words: int
    nodes: int = 0
    move: int | None = None


@dataclass(slots=True, eq=False)
class _Node:
    arc: int  # the move that led here
    key: int
    words: int
    live: int
    known: Deductions
    seen: int  # how many of the key's lemmas have been tried
    proof: float = 1.0
    disproof: float = 1.0
    children: "list[_Node] | None" = None
    lemma: Lemma | None = None

    def settle(self, *, wins: bool) -> None:
        self.proof, self.disproof = (0.0, inf) if wins else (inf, 0.0)
        self.children = None


class Search:
    """Searches positions of one board. Lemmas and the moves' history last from one to the next.

    If `new_lemmas` is a list, each new lemma is also appended to it, with its key.
    """

    def __init__(self, board: Board) -> None:
        self.board, self.nodes, start = board, 0, board.start
        self._capacity = MAX_BYTES // (300 + board.bits // 4)
        self.table = LemmaTable(len(board.keys), start, self._capacity)
        self.new_lemmas: list[tuple[int, Lemma]] | None = None
        self._won = [0.0] * len(board.arcs)
        self._lost = [0.0] * len(board.arcs)
        self._at_start = deduce(board, start, start, Deductions(start), range(len(board.keys)))

    def deductions(self, words: int) -> tuple[int, Deductions]:
        """Return the live words of a position, and all that follows without search."""
        board, (live, known) = self.board, self._at_start
        played = board.start ^ words
        if not played:
            return live, known
        if played.bit_count() == 1 and played & live:  # as most tasks are, one move from the start
            changed = board.answered[board.arcs_in(played)[0]]
            if not any(map(known.decides, changed)):
                return deduce(board, words, live ^ played, known, changed)
        return deduce(board, words, words, Deductions(words), range(len(board.keys)))

    def prove(self, task: Task, stop: Callable[[], bool] = lambda: False) -> Lemma | None:
        """Return a lemma for a position, or None if the nodes run out or `stop` says so first."""
        key, words = task.key, task.words
        if lemma := self.table.find(key, words):
            return lemma
        live, known = self.deductions(words)
        if known.decides(key):
            return self._learn(key, known.lemma(self.board, key))

        root = _Node(-1, key, words, live, known, self.table.added[key])
        path, last, made, descending = [(root, inf, inf)], self.nodes + task.nodes, 0, True
        while path:
            node, proof_limit, disproof_limit = path[-1]
            has_news = node.seen < self.table.added[node.key]
            if has_news and (lemma := self.table.find(node.key, node.words)):
                self._solve(node, lemma)
                path.pop()
                descending = False
                continue
            node.seen = self.table.added[node.key]
            if node.children is None:
                if self.nodes >= last or stop():
                    return None
                node.children = self._expand(node)
                made += len(node.children)
                descending = False

            best, second, others = self._update(node, node.children)
            # Limits are not tested on the way down, where only rounding could have broken one.
            within_limits = node.proof < proof_limit and node.disproof < disproof_limit
            if best and (descending or within_limits):
                limit = min(proof_limit, second * _SWITCH_FACTOR + 1)
                path.append((best, disproof_limit - others, limit))
                descending = True
            else:
                if made > self._capacity:  # from here on, only the path is kept
                    node.children = None
                path.pop()
                descending = False
        return root.lemma

    def _expand(self, node: _Node) -> list[_Node]:
        board, table, children = self.board, self.table, []
        self.nodes += 1
        for arc in board.arcs_in(node.live & board.answers[node.key]):
            key, word = board.suffix[arc], board.last_word(node.words, arc)
            words = node.words ^ word
            child = _Node(arc, key, words, 0, node.known, table.added[key])
            children.append(child)
            if lemma := table.find(key, words):
                self._solve(child, lemma)
            else:
                child.live, child.known = deduce(
                    board, words, node.live ^ word, node.known, board.answered[arc], key
                )
                self._estimate(child)
            if not child.disproof:
                break
        return children

    def _estimate(self, node: _Node) -> None:
        """Give a leaf its numbers, from its moves and from how the move to it fared elsewhere."""
        if node.known.decides(node.key):
            node.settle(wins=node.known.wins(node.key))
        else:
            odds = ((self._lost[node.arc] + 1) / (self._won[node.arc] + 1)) ** _HISTORY_WEIGHT
            node.proof = 1 / odds
            node.disproof = odds * (node.live & self.board.answers[node.key]).bit_count()

    def _update(self, node: _Node, children: list[_Node]) -> tuple[_Node | None, float, int]:
        """Set a node's numbers from its children's, and solve it if they decide it.

        Return the child to search, the disproof number of the runner-up, and how many other
        children are open. The disproof number is the hardest child's plus one for each other: they
        share so many lemmas that a sum would overstate it.
        """
        best, least, second, hardest, others = None, inf, inf, 0.0, -1
        for child in children:
            if child.proof:
                others += 1
                if child.proof > hardest:
                    hardest = child.proof
                if child.disproof < least:
                    best, least, second = child, child.disproof, least
                elif child.disproof < second:
                    second = child.disproof
        if best and least:
            node.proof, node.disproof = least, hardest + others
            return best, second, others

        board = self.board
        if best:
            lemma = winning(board, best.arc, self._lemma_of(best))
        else:
            searched = {child.arc: self._lemma_of(child) for child in children}
            replies = [
                (arc, searched.get(arc) or node.known.lemma(board, board.suffix[arc]))
                for arc in board.arcs_in(node.words & board.answers[node.key])
            ]
            lemma = losing(board, node.key, replies)
        self._solve(node, self._learn(node.key, lemma))
        return None, inf, 0

    def _lemma_of(self, node: _Node) -> Lemma:
        return node.lemma or node.known.lemma(self.board, node.key)

    def _learn(self, key: int, lemma: Lemma) -> Lemma:
        self.table.add(key, lemma)
        if self.new_lemmas is not None:
            self.new_lemmas.append((key, lemma))
        return lemma

    def _solve(self, node: _Node, lemma: Lemma) -> None:
        node.lemma = lemma
        node.settle(wins=lemma.move is not None)
        if node.arc >= 0:
            self._won[node.arc] *= _HISTORY_DECAY
            self._lost[node.arc] *= _HISTORY_DECAY
            history = self._won if lemma.move is None else self._lost
            history[node.arc] += 1
