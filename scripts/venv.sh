# shellcheck shell=sh
# Shared by the scripts beside it: `ensure_venv LOCK` leaves $root/.venv holding FlowAI and the packages of LOCK.

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd -P)
venv=$root/.venv

# say ENGLISH PORTUGUESE: FlowAI's own catalogues cannot be read before it is installed.
say() {
    case ${LANGUAGE:-${LC_ALL:-${LC_MESSAGES:-${LANG:-}}}} in
    pt*) printf '%s\n' "$2" ;;
    *) printf '%s\n' "$1" ;;
    esac >&2
}

fail() {
    say "$@"
    exit 1
}

is_recent() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

create_venv() {
    found=''
    for python in python3 python3.11 python3.12 python3.13 python3.14 python; do
        is_recent "$python" || continue
        found=$python
        "$python" -c 'import ensurepip' 2>/dev/null || continue
        "$python" -m venv --clear --without-pip "$venv"
        return
    done
    [ -n "$found" ] || fail "FlowAI needs Python 3.11 or newer, and none is on the PATH." \
        "O FlowAI precisa do Python 3.11 ou mais recente, e não há nenhum no PATH."
    fail "$found lacks its venv module. On Debian or Ubuntu: sudo apt install python3-venv" \
        "Falta o módulo venv no $found. No Debian ou Ubuntu: sudo apt install python3-venv"
}

ensure_venv() {
    stamp=$venv/installed-$(printf %s "$1" | tr / -)
    wanted="$root $(cat "$root/pyproject.toml" "$root/$1" | cksum)"
    is_recent "$venv/bin/python" || create_venv
    [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0

    say "Installing Python packages in .venv; the first time takes a minute or two." \
        "Instalando os pacotes Python em .venv; na primeira vez leva um ou dois minutos."
    "$venv/bin/python" -m pip --version >/dev/null 2>&1 || "$venv/bin/python" -m ensurepip >/dev/null
    log=$venv/install.log
    {
        cd "$root" && "$venv/bin/python" -u -m pip install --disable-pip-version-check -r "$1" -e . &&
            printf '%s\n' "$wanted" >"$stamp"
    } 2>&1 | tee "$log" | while read -r word _; do
        [ "$word" != Collecting ] || printf . >&2
    done
    echo >&2
    [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
    cause=$(grep -i '^error' "$log" | tail -n 1)
    fail "The packages could not be installed (see $log). $cause" \
        "Não foi possível instalar os pacotes (veja $log). $cause"
}
