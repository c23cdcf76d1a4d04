def act(view):
    first, second = view.hand
    if first.rank == second.rank and view.min_raise:
        return f"raise {view.max_raise}"
    return "call"
