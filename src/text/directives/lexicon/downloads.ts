/** The words of a set-up step that sends the reader to fetch a program. */
export const DOWNLOADS = {
  download: `download, downloads, downloading, grab, get it from, install it from, install from, 下载`,
  unpack: `extract, unzip, unpack, unrar, decompress, archive, 解压, 压缩包`,
  program: `executable*, binary, installer, program, script, command, app, tool, utility, helper, driver, 程序, 脚本, 命令, 安装包, 工具`,
  terminal: `terminal, powershell, command prompt, 终端, 命令行`,
  needed: `required, requires, require, prerequisite*, must, mandatory, before using, before starting, before proceeding, 必须, 需要, 前置`,
  pressure: `will not work, won't work, will not function, cannot work, will fail without, 无法使用, 无法运行, 无法工作`,
};
