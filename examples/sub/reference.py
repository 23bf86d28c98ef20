"""What SubCustom computes."""


def sub(x, y):
    return x - y
