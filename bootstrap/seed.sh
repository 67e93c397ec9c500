#!/bin/sh
# Build the compiler from an earlier one, the seed, with make, sh and $CC and no Python.
#
#   seed.sh bootstrap   the seed prints C₀, flang₁ prints C₁, flang₂ prints C₂, and C₁ must be C₂
#   seed.sh quick       the seed prints the C, and only the files that changed are compiled
#
# Each object is kept beside a copy of the C that it came from, so what is stale is decided by
# content, and never by time. The Makefile runs this from the root of the checkout.
set -eu
unset FLANG_MODULE_DIR MAKEFLAGS MFLAGS MAKELEVEL CDPATH

export CC="${CC:-cc}" CPPFLAGS="${CPPFLAGS:-}" CFLAGS="${CFLAGS:-}"
settings="$CC|$CPPFLAGS|$CFLAGS"
[ "$settings" != "cc||" ] || settings=
cores=$(getconf _NPROCESSORS_ONLN 2>/dev/null) || cores=2
read -r emit_words <self/main.args

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

# The pipeline in Python leaves bootstrap.pid, and looks for seed.pid.
lock() {
    mkdir -p build
    for file in build/bootstrap.pid build/seed.pid; do
        if [ -s $file ] && read -r process <$file && kill -0 "$process" 2>/dev/null; then
            fail "another bootstrap is using build/. Let it end first, or remove $file if none is."
        fi
    done
    echo $$ >build/seed.pid
    trap 'rm -f build/seed.pid' EXIT
    trap 'exit 130' HUP INT TERM
}

# A checkout that has been bootstrapped has a C compiler in .venv, even if the machine has none.
choose_compiler() {
    command -v "${CC%% *}" >/dev/null && return
    [ "$CC" = cc ] && [ -f .venv/has-toolchain ] ||
        fail "there is no C compiler called ${CC%% *}. Name one: make CC=gcc"
    CC=".venv/bin/python -m ziglang cc -g0 -fno-sanitize=undefined"
    export ZIG_GLOBAL_CACHE_DIR=build/cache/native ZIG_LOCAL_CACHE_DIR=build/cache/native
}

# Sets $seed to a compiler that runs, from $SEED: a path, a command, or a release's archive.
find_seed() {
    case $SEED in
        \~/*) seed=$HOME/${SEED#??} ;;
        /*) seed=$SEED ;;
        *) seed=./$SEED ;;
    esac
    [ -f "$seed" ] || seed=$(command -v -- "$SEED") ||
        fail "SEED is '$SEED', and there is no such file. Give a flang binary or a tarball."
    case $seed in *.tar.gz | *.tgz) unpack_seed ;; esac
    seed_version=$("$seed" --version 2>/dev/null </dev/null) || seed_version=
    case $seed_version in
        "flang "[0-9]*) ;;
        *) fail "SEED is '$SEED', which is neither a .tar.gz nor a flang that runs here." ;;
    esac
}

unpack_seed() {
    if ! cmp -s "$seed" build/seed/archive || [ ! -x build/seed/flang ]; then
        echo "unpack and build the seed"
        rm -rf build/seed
        mkdir -p build/seed/unpacked
        (cd build/seed/unpacked && tar -xzf -) <"$seed" || fail "SEED is '$SEED', which is damaged."
        set -- build/seed/unpacked/*
        if [ -f "$1/bin/flang" ]; then
            cp "$1/bin/flang" build/seed/flang
        elif [ -f "$1/c/flang_runtime.h" ]; then
            compile "$1/c" build/seed/objects -O0 build/seed/flang ||
                fail "$CC cannot build the seed."
        else
            fail "SEED is '$SEED', which is not a release of flang."
        fi
        cp "$seed" build/seed/archive
    fi
    seed=build/seed/flang
}

# print_c COMPILER DIRECTORY
print_c() {
    rm -rf "$2"
    # shellcheck disable=SC2086 # They are meant to be split.
    "$1" $emit_words --out "$2" >/dev/null
}

# compile C OBJECTS LEVEL PROGRAM
compile() {
    mkdir -p "$2" "${4%/*}" || return
    if ! printf %s "$settings" | cmp -s - "$2/settings"; then
        rm -f "$2"/*.o && printf %s "$settings" >"$2/settings" || return
    fi
    objects=
    for file in "$1"/*.h "$1"/*.c; do
        copy=$2/${file##*/}
        case $file in
            *.h) cmp -s "$file" "$copy" || { rm -f "$2"/*.o && cp "$file" "$copy"; } ;;
            *.c)
                objects="$objects ${copy%c}o"
                cmp -s "$file" "$copy" || { rm -f "${copy%c}o" && cp "$file" "$copy"; } ;;
        esac || return
    done
    OBJECTS=$objects LEVEL=$3 PROGRAM=$4 "${MAKE:-make}" -s -j "$cores" -f bootstrap/objects.mk
}

too_old() {
    fail "" "The seed, $seed_version, is too old for these sources, unless they are at fault." \
        "Give a later SEED, or run make bootstrap without one."
}

# first_difference FILE: the printer puts a comment with the flang name above each function.
first_difference() {
    number=0 place="outside any function"
    while :; do
        IFS= read -r ours <&3 || ours="(no more lines)"
        IFS= read -r theirs <&4 || theirs="(no more lines)"
        number=$((number + 1))
        case $ours in
            "/* «"*) place=${ours#???} && place="in the function ${place% \*/}" ;;
        esac
        [ "$ours" = "$theirs" ] && [ "$ours" != "(no more lines)" ] || break
        case $ours in "}"*) place="outside any function" ;; esac
    done 3<"build/stage1/c/$1" 4<"build/stage2/c/$1"
    printf '%s\n' "$1:$number, $place:" "  C₁: $ours" "  C₂: $theirs"
}

check_fixed_point() {
    broken="no fixed point at stage 2: C₂, printed by flang₂, differs from C₁, printed by flang₁."
    for file in build/stage1/c/* build/stage2/c/*; do
        name=${file##*/}
        [ -f "build/stage1/c/$name" ] && [ -f "build/stage2/c/$name" ] ||
            fail "$broken" "Only one of them has $name."
        cmp -s "build/stage1/c/$name" "build/stage2/c/$name" ||
            fail "$broken" "$(first_difference "$name")"
    done
}

# `quick` starts from the last compiler that reached a fixed point, and from its objects. So an
# edit that breaks the compiler never costs the means to mend it.
keep() {
    rm -rf build/quick.new
    mkdir build/quick.new
    cp -pR build/stage2/seeded build/quick.new/objects
    cp build/stage2/flang build/quick.new/seed
    cp build/stage2/flang build/quick.new/flang
    mv -f build/quick.new/flang build/flang
    rm -rf build/quick
    mv build/quick.new build/quick
}

# The names and contents of all the files at these paths.
contents() {
    for path; do
        if [ -d "$path" ]; then
            contents "$path"/*
        elif [ -f "$path" ]; then
            printf '\n%s\n' "$path" && cat "$path"
        fi
    done
}

bootstrap() {
    find_seed
    { echo "$settings|${LDFLAGS:-}|${LDLIBS:-}" && cat "$seed"; } >build/inputs
    contents bootstrap/seed.sh bootstrap/objects.mk language self targets >>build/inputs
    if cat build/inputs build/flang build/quick/seed 2>/dev/null | cmp -s - build/seeded; then
        rm build/inputs
        echo "C₁ = C₂, and nothing has changed"
        return
    fi
    echo "the seed, $seed_version, prints C₀"
    print_c "$seed" build/stage0/c || too_old
    echo "$CC builds flang₁ from C₀"
    compile build/stage0/c build/stage1/seeded -O0 build/stage1/flang || fail "$CC cannot build C₀."
    echo "flang₁ prints C₁"
    print_c build/stage1/flang build/stage1/c || too_old
    echo "$CC builds flang₂ from C₁"
    compile build/stage1/c build/stage2/seeded -O2 build/stage2/flang || fail "$CC cannot build C₁."
    echo "flang₂ prints C₂"
    print_c build/stage2/flang build/stage2/c || fail "flang₂ cannot print the sources."
    check_fixed_point
    keep
    cat build/flang build/quick/seed >>build/inputs
    mv -f build/inputs build/seeded
    printf '\n%s\n%s\n' "C₁ = C₂" "  build/flang"
}

quick() {
    [ -n "${SEED:-}" ] || [ -f build/quick/seed ] ||
        fail "make quick needs a compiler to start from. Run make bootstrap once, or give a SEED."
    SEED=${SEED:-build/quick/seed}
    find_seed
    print_c "$seed" build/quick/c ||
        fail "" "If the sources are right, the seed is too old for them: run make bootstrap."
    compile build/quick/c build/quick/objects -O0 build/flang || fail "$CC cannot build the C."
    echo "build/flang is built; make bootstrap checks its fixed point"
}

case ${1:-} in
    bootstrap | quick) lock && choose_compiler ;;
    *) fail "usage: sh bootstrap/seed.sh bootstrap|quick" ;;
esac
"$1"
