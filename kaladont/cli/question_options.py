from kaladont.cli.options import add_question, question_from

__all__ = ["add_question", "question_from"]
