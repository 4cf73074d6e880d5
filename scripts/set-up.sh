# Sourced from the repository's root. Provides `uv`, and on Debian or Ubuntu Qt's system libraries.

QT_PACKAGES="libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libxcb-cursor0 libxcb-icccm4
libxcb-keysyms1 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0"

install_packages() {
    command -v apt-get >/dev/null || return 0
    missing=""
    for package in "$@"; do
        # Newer releases have renamed some libraries with the suffix t64.
        case $(dpkg-query -W -f '${Status}\n' "$package" "${package}t64" 2>/dev/null || true) in
            *"ok installed"*) ;;
            *) missing="$missing $package" ;;
        esac
    done
    [ -n "$missing" ] || return 0
    echo "Installing system packages:$missing" >&2
    if [ "$(id -u)" = 0 ]; then as_root=""; else as_root="sudo"; fi
    $as_root apt-get update -qq >&2 &&
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing >&2
}

install_packages $QT_PACKAGES || echo "The window needs those packages; commands do not." >&2

PATH="$PATH:$PWD/.tools/bin"
if ! uv --version >/dev/null 2>&1; then
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3 python3-venv
    python3 -m venv .tools
    .tools/bin/pip install --quiet uv >&2
    PATH="$PWD/.tools/bin:$PATH"
fi
