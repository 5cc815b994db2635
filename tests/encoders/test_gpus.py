import subprocess
import sys

HOLD = "from wsdbatch.encoders.gpus import own_gpu; print(own_gpu(2), flush=True); input()"


def test_processes_take_the_gpus_in_turn_and_give_them_back(tmp_path, monkeypatch):
    monkeypatch.setenv("WSDBATCH_CACHE", str(tmp_path))

    def started():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        process = subprocess.Popen([sys.executable, "-c", HOLD], **pipes)
        return process, int(process.stdout.readline())

    processes, gpus = zip(*(started() for _ in range(3)), strict=True)
    processes[1].communicate("\n")
    successor, gpu = started()
    for process in processes[0], processes[2], successor:
        process.communicate("\n")
    assert (gpus, gpu) == ((0, 1, 0), 1)
