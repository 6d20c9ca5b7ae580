def index_section(shell, node):
    return []
