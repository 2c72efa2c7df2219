"""The inner loops of local search.

They run as they are on memory views, or compiled by numba on pointers, with the same results.
So they only read and write single numbers at places from 0 up, and never allocate or ask for a
length. Nothing checks the places in compiled code, so test a change with NUMBA_DISABLE_JIT=1.
"""
