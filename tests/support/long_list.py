"""The rows of tests/pages/long-list.html."""


def long_list(count, by):
    return f"long-list.html?count={count}&by={by}"


def labels(count):
    return ["Ditto" if 100 <= number < 200 else f"Row {number}" for number in range(count)]


def texts(*replies):
    return [record["text"] for reply in replies for record in reply["records"]]
