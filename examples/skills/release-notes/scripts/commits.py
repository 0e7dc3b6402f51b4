import subprocess


def git(*args):
    return subprocess.run(["git", *args], check=True, capture_output=True, text=True).stdout.strip()


tag = git("describe", "--tags", "--abbrev=0")
print(git("log", "--format=%s", f"{tag}..HEAD"))
