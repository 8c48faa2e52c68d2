# Sourced by the other scripts: finds the system packages that are missing, and installs them.

missing=()

has_command() { command -v "$1" >/dev/null; }

has_library() {
    # An ordinary user's PATH often lacks ldconfig.
    [[ $(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) == *"$1 "* ]]
}

# A Vulkan driver is of use if it draws in software, or if there is a GPU for it.
has_vulkan_driver() {
    local manifest='*.json' folder
    has_gpu || manifest='*lvp*.json'
    [[ -n ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]] && return
    for folder in /usr/share /usr/local/share /etc; do
        compgen -G "$folder/vulkan/icd.d/$manifest" >/dev/null && return
    done
    return 1
}

has_gpu() { compgen -G '/dev/dri/renderD*' >/dev/null || [[ -e /dev/nvidiactl || -e /dev/dxg ]]; }

# Other systems come with Metal or Direct3D, and need no X server.
is_linux() { [[ $(uname) == Linux ]]; }

need_adapter() {
    is_linux || return 0
    has_gpu && has_library libEGL.so.1 && return
    has_vulkan_driver || missing+=(mesa-vulkan-drivers)
    has_library libvulkan.so.1 || missing+=(libvulkan1)
}

need_virtual_display() {
    is_linux || return 0
    has_command Xvfb || missing+=(xvfb)
    has_command xauth || missing+=(xauth)
    has_command xdotool || missing+=(xdotool)
    has_library libxkbcommon-x11.so.0 || missing+=(libxkbcommon-x11-0)
    has_library libXcursor.so.1 || missing+=(libxcursor1)
    has_library libXi.so.6 || missing+=(libxi6)
}

# The tests draw on GL too.
need_gl() {
    is_linux || return 0
    has_library libEGL.so.1 || missing+=(libegl1)
    has_library libEGL_mesa.so.0 || missing+=(libegl-mesa0 libgl1-mesa-dri)
}

need_compositor() {
    is_linux || return 0
    has_command sway || missing+=(sway)
}

need_gamepad_headers() {
    is_linux || return 0
    has_command pkg-config || missing+=(pkg-config)
    pkg-config --exists libudev 2>/dev/null || missing+=(libudev-dev)
}

need_sound_headers() {
    is_linux || return 0
    has_command pkg-config || missing+=(pkg-config)
    pkg-config --exists alsa 2>/dev/null || missing+=(libasound2-dev)
}

install_missing() {
    ((${#missing[@]})) || return 0
    if ! grep -Eqs '^ID(_LIKE)?=.*(debian|ubuntu)' /etc/os-release; then
        echo "warning: going on without what Debian calls ${missing[*]}" >&2
        missing=()
        return 0
    fi
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    echo "Installing missing packages: ${missing[*]}" >&2
    # One broken source fails the update, though the others may hold all that is needed.
    "${apt[@]}" update >&2 || true
    if ! "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2; then
        echo "That failed. As root, run: apt-get install ${missing[*]}" >&2
        return 1
    fi
    missing=()
}
