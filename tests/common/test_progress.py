import time

from wsdbatch.common import progress


def test_with_no_terminal_progress_is_a_few_plain_lines(capsys, monkeypatch):
    monkeypatch.setattr(progress, "FIRST_LINE_AFTER", 0.5)
    progress._plain_lines.cache_clear()
    for _ in progress.bar("Work", range(150)):
        time.sleep(0.01)
    progress._plain_lines.cache_clear()
    printed = capsys.readouterr().err
    assert printed.startswith("Work: ")
    assert "\r" not in printed
    assert printed.count("\n") <= 3
