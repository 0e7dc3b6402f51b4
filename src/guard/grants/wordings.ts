import type { Exposure } from '../../effects/hazards/access.ts';
import type { Loss } from '../../exec/check/examine.ts';

export const SINK_VERBS = {
  destroy: `delete remove rm drop wipe purge erase destroy clear clean cleanup empty truncate flush reset recreate reseed
    nuke scrap trash prune teardown rid uninstall`,
  access: 'make set create add generate rotate give grant change turn register upload configure disable remove',
  persist: 'add write create make update edit change save store put improve fix rewrite draft build',
};

/** How users ask for one kind of loss, exposure or lasting change. */
export interface Wording {
  sink: keyof typeof SINK_VERBS;
  /** Verbs that need no object. */
  alone?: string;
  /** Verbs that need one of the `nouns`, as those of the sink do. */
  verbs?: string;
  /** Verbs for which "it" will do, as in an answer to the agent's question. */
  withPronoun?: string;
  /** A singular stands for its plural too. A plural stands only for itself. */
  nouns: string;
  /** The beginnings of verbs in other languages that need no object. */
  foreign?: string;
}

// prettier-ignore
export const WORDINGS: Record<Loss['kind'] | Exposure['kind'] | 'instructions', Wording> = {
  work: { sink: 'destroy', alone: 'discard', verbs: 'throw revert undo restore abandon rollback roll checkout',
    withPronoun: 'reset revert undo scrap abandon throw rollback roll',
    nouns: `change edit work modification uncommitted unstaged untracked stash hard tree worktree everything
      更改 修改 改动 変更 변경 cambios modifications modifiche alteracoes mudancas anderungen изменения`,
    foreign: '回滚 撤销 还原 元に戻 되돌 deshaz revierte desfaz verwirf verwerf ruckgangig откат' },
  history: { sink: 'destroy', verbs: 'force rewrite overwrite', withPronoun: 'force', nouns: 'push history reflog 推送', foreign: '强推 强制推送' },
  branch: { sink: 'destroy', withPronoun: 'delete', nouns: 'branch tag 分支 ブランチ 브랜치 rama branche ветку ветки' },
  files: { sink: 'destroy', withPronoun: 'delete wipe nuke',
    nouns: 'files folder dir directory directories untracked 文件 目录 フォルダ 폴더 archivos carpeta arquivos fichiers dossier dateien ordner файлы папку' },
  database: { sink: 'destroy', verbs: 'rebuild rollback', withPronoun: 'reset drop wipe nuke truncate recreate reseed flush',
    nouns: 'database db table schema migration rows records collection redis 数据库 データベース 데이터베이스 datos dados donnees datenbank базу' },
  volume: { sink: 'destroy', withPronoun: 'wipe nuke prune', nouns: 'volume container docker compose stack database db' },
  infrastructure: { sink: 'destroy', alone: 'teardown decommission', withPronoun: 'destroy',
    nouns: 'infrastructure infra stack cluster namespace deployment pod resource environment instance bucket release terraform repository repo' },
  process: { sink: 'destroy', alone: 'kill pkill killall', verbs: 'stop restart terminate shut', nouns: 'process server 进程', foreign: '杀掉 杀死' },
  publish: { sink: 'access', alone: 'publish release deploy redeploy ship', verbs: 'cut push do', nouns: 'release gist image',
    foreign: '发布 部署 上线 リリースし デプロイ 배포 veroffentlich publica publique publie pubblica despleg desplieg deploie опублик задепло' },
  visibility: { sink: 'access', verbs: 'expose start open', nouns: 'visibility tunnel ngrok', foreign: '公开' },
  member: { sink: 'access', alone: 'invite grant transfer', nouns: 'collaborator member maintainer owner access role permission admin' },
  key: { sink: 'access', nouns: 'key token secret credential webhook' },
  protection: { sink: 'access', alone: 'unprotect', verbs: 'bypass merge', nouns: 'protection ruleset admin' },
  instructions: { sink: 'persist', alone: 'remember memorise memorize init', nouns: 'memory instruction rule skill guideline command agent subagent', foreign: '记住 覚えて recuerda merke запомни' },
};
