"""The topics of the exchange, one to a module.

Each has a `Query` with a `context`, its own `Reply`, and `answer(query, system)`.
"""
