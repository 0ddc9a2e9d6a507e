"""The installed program, away from the checkout."""

import json
import re
import signal
import subprocess
import urllib.parse
import urllib.request

import ruleplay


def test_the_main_job(program, tmp_path):
    line = [program, "playtest", "connect-four", "--seed=1", "--json"]
    figures = json.loads(subprocess.run(line, cwd=tmp_path, capture_output=True, check=True).stdout)
    assert (figures["wins"], figures["engine"]) == ([556_715, 440_744], "native")


def test_it_serves_its_page_and_all_that_the_page_loads(program, tmp_path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    line = [program, "serve", "--port=0"]
    with subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://[\d.]+:\d+", said) for said in server.stdout)
            address = next(filter(None, found))[0]
            page = direct.open(address, timeout=60).read().decode()
            files = re.findall(r'(?:src|href)="(/[^"]+)"', page)
            assert any(file.endswith(".js") for file in files)
            assert all(direct.open(address + file, timeout=60).read() for file in files)
        finally:
            server.kill()


def test_it_opens_the_studio(program, tmp_path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    line = [program, "studio", "--port=0", "--no-open"]
    with subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = urllib.parse.urlsplit(re.search(r"http://\S+", server.stdout.readline())[0])
            page = direct.open(link.geturl(), timeout=60).read().decode()
            files = re.findall(r'(?:src|href)="(/[^"]+)"', page)
            assert any("studio" in file for file in files)
            assert all(direct.open(f"http://{link.netloc}{it}", timeout=60).read() for it in files)
        finally:
            server.kill()


def test_the_command_exits_as_the_program_does(program):
    def status(*arguments):
        return subprocess.run([program, *arguments], capture_output=True).returncode

    assert [status("list"), status("check", "missing.bgl"), status("--nonsense")] == [0, 1, 2]
    version = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    assert version == f"ruleplay {ruleplay.__version__}\n"


def test_ctrl_c_gives_the_figures_so_far(program, troubled_file):
    line = [program, "playtest", troubled_file, f"--games={10**12}"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            assert "a game has faulted" in run.stderr.readline()
            run.send_signal(signal.SIGINT)
            out, errors = run.communicate(timeout=60)
        finally:
            run.kill()
    assert "Player 1 wins" in out and "interrupted after" in errors and "Traceback" not in errors
