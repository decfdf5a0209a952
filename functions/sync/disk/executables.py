"""The types of file that run code, or fetch from the network, when someone opens or sees them."""

_PROGRAMS = """
    apk app appimage application appref-ms appx appxbundle bundle cab class com cpl deb diagcab dll
    dmg drv dylib exe gadget img iso jar jnlp kext mpkg msi msix msixbundle msp mst msu node ocx pif
    pkg rpm run scr so sys vhd vhdx vsix vsto whl wll xbap xll
"""
_SCRIPTS = """
    action ahk applescript asp aspx au3 bas bash bat cgi cjs cmd command csh fish hta ipynb js jse
    jsp ksh mjs php pl ps1 ps1xml ps2 psc1 psd1 psm1 pth py pyc pyd pyo pyw pyz pyzw rb scpt scptd
    sct sh tcl tool vb vbe vbs workflow ws wsc wsf wsh zsh
"""
_SHORTCUTS_AND_SETTINGS = """
    chm desktop directory dqy fileloc hlp inetloc inf ins iqy isp job library-ms lnk mht mhtml
    mobileconfig msc odc one onepkg oqy rdp reg rqy scf search-ms searchconnector-ms service
    settingcontent-ms shb shs slk terminal theme themepack url webloc website wsb xnk
"""
_ADD_INS = "accda accde accdr ade adp mda mde oxt ppa ppam xla xlam xlm"
# The formats from before 2007 can hold macros without saying so in their names.
_DOCUMENTS = """
    accdb doc docm dot dotm mdb pot potm pps ppsm ppt pptm sldm vsdm vssm vstm xls xlsb xlsm
    xlt xltm
"""

PROGRAM_TYPES = frozenset(f"{_PROGRAMS} {_SCRIPTS} {_SHORTCUTS_AND_SETTINGS} {_ADD_INS}".split())
"""The extensions of files whose whole purpose is to run, so that no edit of one is safe."""
MACRO_TYPES = frozenset(_DOCUMENTS.split())
"""The extensions of documents that can hold macros. The diff of an edit shows a change to those."""
PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
"""How a script or a program starts on Linux and macOS, where it needs no extension."""
