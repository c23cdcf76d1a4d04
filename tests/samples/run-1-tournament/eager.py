def act(view):
    return view.legal[-1] if "bet" in view.legal else "call"
