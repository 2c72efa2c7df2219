# FORWARD
from kaladont.words.loading import letters_are_characters as letters_are_characters
