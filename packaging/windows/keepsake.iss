; For Inno Setup 6.3 or later. installers.py passes Version, App, Icon, Licence and Level.

[Setup]
AppId={{6B0F7E0C-5C1D-4B7A-9A53-2E8D41C7F6A9}
AppName=Keepsake
AppVersion={#Version}
VersionInfoVersion={#Version}
DefaultDirName={autopf}\Keepsake
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
LicenseFile={#Licence}
SetupIconFile={#Icon}
UninstallDisplayIcon={app}\keepsake-window.exe
WizardStyle=modern
Compression=lzma2/{#Level}
SolidCompression=yes

[Tasks]
Name: desktopicon; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An upgrade must not leave the previous release's libraries and models behind.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#App}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Keepsake"; Filename: "{app}\keepsake-window.exe"
Name: "{autodesktop}\Keepsake"; Filename: "{app}\keepsake-window.exe"; Tasks: desktopicon

[Registry]
Root: HKA; Subkey: "Software\Classes\Directory\shell\Keepsake"; ValueType: string; ValueData: "Open with Keepsake"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Directory\shell\Keepsake"; ValueType: string; ValueName: "Icon"; ValueData: "{app}\keepsake-window.exe"
Root: HKA; Subkey: "Software\Classes\Directory\shell\Keepsake\command"; ValueType: string; ValueData: """{app}\keepsake-window.exe"" ""%1"""

[Run]
Filename: "{app}\keepsake-window.exe"; Description: "{cm:LaunchProgram,Keepsake}"; Flags: nowait postinstall skipifsilent
