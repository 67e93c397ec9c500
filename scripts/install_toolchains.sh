#!/usr/bin/env bash
# Install the toolchains of the targets that this Debian machine lacks, and leave the rest alone.
#
# Debian has all but the .NET SDK, which comes from conda-forge through micromamba.
set -euo pipefail

declare -A debian_package=(
  [cargo]=cargo
  [elixirc]=elixir
  [go]=golang-go
  [javac]=default-jdk-headless
  [node]=nodejs
  [python3]=python3
  [tsc]=node-typescript
)
dotnet_prefix=/opt/flang-dotnet

as_root=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")

missing=()
for command in "${!debian_package[@]}"; do
  command -v "$command" >/dev/null || missing+=("${debian_package[$command]}")
done
if [ "${#missing[@]}" -gt 0 ]; then
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}"
fi

if ! command -v dotnet >/dev/null; then
  if ! micromamba=$(command -v micromamba); then
    echo "$0: install the .NET SDK 8 or later, or micromamba to fetch it" >&2
    exit 1
  fi
  "${as_root[@]}" "$micromamba" create --yes --quiet --prefix "$dotnet_prefix" \
    --channel conda-forge 'dotnet-sdk=8'
  "${as_root[@]}" ln -sf "$dotnet_prefix/lib/dotnet/dotnet" /usr/local/bin/dotnet
fi
