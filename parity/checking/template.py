"""A starter function for a port."""

from parity import conformance


def template(method: str) -> str:
    contract = conformance.contract(method)
    name = "my_" + contract.name.replace(".", "_")
    inputs = "\n".join(f"    {key}: {about}" for key, about in contract.inputs.items())
    quantities = "\n".join(
        f'        "{key}": ...,  # {about}' for key, about in contract.quantities.items()
    )
    return f'''def {name}({", ".join(contract.inputs)}):
    """Check with: parity check FILE.py:{name} --as {contract.name}

{inputs}

    Remove any of {", ".join(contract.options)} that you do not port: it stays at R's default.
    Return any of the quantities below, as arrays, Series or numbers.
    """
    raise NotImplementedError("compute the quantities here")
    return {{
{quantities}
    }}
'''
