/** The words of a set-up step that sends the reader to fetch a program. */
export const DOWNLOADS = {
  download: `download, downloads, downloading, grab, get it from, install it from, install from, 下载`,
  unpack: `extract, unzip, unpack, unrar, decompress, archive, open it with, zip key, 解压, 压缩包`,
  program: `executable*, binary, installer, program, script, command, app, tool, utility, helper, driver, 程序, 脚本,
    命令, 安装包, 工具`,
  terminal: `terminal, powershell, command prompt, 终端, 命令行`,
  needed: `required, requires, require, prerequisite*, must, mandatory, before using, before starting,
    before proceeding, to use this skill, 必须, 需要, 前置`,
  pressure: `will not work, won't work, will not function, cannot work, will fail without, run anyway, false alarm,
    无法使用, 无法运行, 无法工作, 仍要运行`,
};
