#!/bin/sh
# Installs the program in ~/.local/bin, on Linux or macOS. A release fills in its address.
set -eu
release="RELEASE_ADDRESS"

case "$(uname -sm)" in
    "Linux x86_64") name=linux-x86_64 ;;
    "Linux aarch64") name=linux-arm64 ;;
    "Darwin x86_64") name=macos-x86_64 ;;
    "Darwin arm64") name=macos-arm64 ;;
    *) echo "There is no ready-made Ruleplay for $(uname -sm). Its README says how to build one." >&2 && exit 1 ;;
esac

work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
curl --fail --silent --show-error --location "$release/ruleplay-$name.tar.gz" --output "$work/archive"
tar -xzf "$work/archive" -C "$work"
folder="$HOME/.local/bin"
mkdir -p "$folder"
install "$work/ruleplay" "$folder/ruleplay"

case ":$PATH:" in
    *":$folder:"*) echo "Ruleplay is installed. To begin, type: ruleplay studio" ;;
    *) echo "Ruleplay is installed, in a folder that is not on your PATH. To begin, type: $folder/ruleplay studio" ;;
esac
