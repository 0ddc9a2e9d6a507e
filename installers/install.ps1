# Installs the program for this user, on the PATH and in the Start menu. A release fills in its address.
$ErrorActionPreference = "Stop"

$folder = Join-Path $env:LOCALAPPDATA "Programs\Ruleplay"
$archive = Join-Path $env:TEMP "ruleplay-$PID.zip"
Invoke-WebRequest "RELEASE_ADDRESS/ruleplay-windows-x86_64.zip" -OutFile $archive -UseBasicParsing
Expand-Archive $archive -DestinationPath $folder -Force
Remove-Item $archive

# Read unexpanded, so that the user's %VARIABLES% stay what they are.
$environment = Get-Item "HKCU:\Environment"
$path = $environment.GetValue("Path", "", "DoNotExpandEnvironmentNames")
if (($path -split ";") -notcontains $folder) {
    Set-ItemProperty "HKCU:\Environment" Path "$path;$folder".TrimStart(";") -Type ExpandString
}
# This also tells running programs that the environment has changed.
[Environment]::SetEnvironmentVariable("RULEPLAY_INSTALLED", $null, "User")

$link = Join-Path ([Environment]::GetFolderPath("Programs")) "Ruleplay.lnk"
$shortcut = (New-Object -ComObject WScript.Shell).CreateShortcut($link)
$shortcut.TargetPath = Join-Path $folder "ruleplay.exe"
$shortcut.Save()

Write-Output "Ruleplay is installed. To begin, choose it in the Start menu."
