"""Traces of other libraries' fitted models, and programs that speak `probe`'s line protocol.

`refboost exporters FOLDER` copies them out. docs/peers.md shows how to use each.
"""
