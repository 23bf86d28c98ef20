"""What Scale computes."""


def scale(x, factor):
    return x.astype("float64") * factor


def scale_for_msopst(x, y, factor):
    """msopst passes a dict for each input and output."""
    return [(x["value"] * factor).astype(y["dtype"])]
