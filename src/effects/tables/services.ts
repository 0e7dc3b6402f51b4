/** Well-known credentials: the words that name them in a variable or a path, and the domains that they open. */
export const OWNERS: readonly (readonly [names: string, domains: string])[] = [
  ['AWS S3CFG BEDROCK', 'amazonaws.com amazonaws.com.cn aws.amazon.com api.aws'],
  [
    'AZURE FOUNDRY',
    'azure.com azure.net windows.net microsoft.com microsoftonline.com azurewebsites.net azurecr.io visualstudio.com azure-api.net azureml.ms azuredatabricks.net loganalytics.io applicationinsights.io dynamics.com sharepoint.com office.com powerbi.com',
  ],
  [
    'GOOGLE GCP GCLOUD GEMINI FIREBASE YOUTUBE',
    'googleapis.com google.com gcr.io pkg.dev firebaseio.com run.app cloudfunctions.net',
  ],
  ['GITHUB GH COPILOT', 'github.com githubusercontent.com ghcr.io githubcopilot.com github.ai'],
  ['GITLAB GLAB', 'gitlab.com'],
  ['BITBUCKET', 'bitbucket.org atlassian.com'],
  ['OPENAI CODEX', 'openai.com chatgpt.com openai.azure.com'],
  ['ANTHROPIC CLAUDE', 'anthropic.com claude.ai claude.com'],
  ['OPENROUTER', 'openrouter.ai'],
  ['HF HUGGINGFACE HUGGING', 'huggingface.co hf.co huggingface.cloud hf.space'],
  ['GROQ', 'groq.com'],
  ['MISTRAL', 'mistral.ai'],
  ['COHERE', 'cohere.com cohere.ai'],
  ['DEEPSEEK', 'deepseek.com'],
  ['XAI GROK', 'x.ai'],
  ['PERPLEXITY', 'perplexity.ai'],
  ['TAVILY', 'tavily.com'],
  ['SERPER', 'serper.dev'],
  ['SERPAPI', 'serpapi.com'],
  ['EXA', 'exa.ai'],
  ['BRAVE', 'brave.com'],
  ['FIRECRAWL', 'firecrawl.dev'],
  ['JINA', 'jina.ai'],
  ['TOGETHER', 'together.ai together.xyz'],
  ['FIREWORKS', 'fireworks.ai'],
  ['MOONSHOT KIMI', 'moonshot.cn moonshot.ai kimi.com'],
  ['ZHIPU ZHIPUAI', 'bigmodel.cn z.ai'],
  ['MINIMAX', 'minimax.io minimax.chat minimaxi.com minimaxi.chat'],
  ['SILICONFLOW', 'siliconflow.cn siliconflow.com'],
  ['DEEPGRAM', 'deepgram.com'],
  ['PINECONE', 'pinecone.io'],
  ['WANDB', 'wandb.ai'],
  ['REPLICATE', 'replicate.com replicate.delivery'],
  ['ELEVENLABS', 'elevenlabs.io'],
  ['FEISHU LARK', 'feishu.cn larksuite.com larkoffice.com'],
  ['DASHSCOPE ALIYUN', 'aliyuncs.com aliyun.com'],
  ['NPM NPMRC', 'npmjs.org npmjs.com yarnpkg.com pkg.github.com'],
  ['PYPI PYPIRC TWINE', 'pypi.org'],
  ['CARGO', 'crates.io'],
  ['DOCKER DOCKERHUB', 'docker.io docker.com'],
  ['SLACK', 'slack.com'],
  ['DISCORD', 'discord.com discordapp.com discord.gg'],
  ['TELEGRAM', 'telegram.org'],
  ['TWITTER', 'twitter.com x.com'],
  ['STRIPE', 'stripe.com'],
  ['PAYPAL', 'paypal.com'],
  ['TWILIO', 'twilio.com'],
  ['SENDGRID', 'sendgrid.com sendgrid.net'],
  ['MAILGUN', 'mailgun.net mailgun.com'],
  ['CLOUDFLARE CF', 'cloudflare.com cloudflarestorage.com cloudflareaccess.com'],
  ['VERCEL', 'vercel.com vercel.app vercel.sh'],
  ['NETLIFY', 'netlify.com'],
  ['HEROKU', 'heroku.com'],
  ['DIGITALOCEAN DOCTL', 'digitalocean.com digitaloceanspaces.com'],
  ['SUPABASE', 'supabase.co supabase.com'],
  ['NOTION', 'notion.com notion.so'],
  ['LINEAR', 'linear.app'],
  ['JIRA CONFLUENCE ATLASSIAN', 'atlassian.net atlassian.com'],
  ['DATADOG DD', 'datadoghq.com datadoghq.eu ddog-gov.com'],
  ['SENTRY', 'sentry.io'],
  ['SHOPIFY', 'shopify.com myshopify.com'],
  ['BINANCE', 'binance.com binance.us binance.vision'],
  ['COINBASE', 'coinbase.com'],
  ['CLAWHUB CLAWDHUB', 'clawhub.ai clawhub.com clawdhub.com'],
  ['KAGGLE', 'kaggle.com'],
];

/** Where vendors publish the installers that their own documentation pipes to a shell: a domain, and perhaps a path. */
export const INSTALLERS = `sh.rustup.rs static.rust-lang.org astral.sh bun.sh bun.com deno.land deno.com get.docker.com
  download.docker.com get.pnpm.io yarnpkg.com npmjs.com/install.sh install.python-poetry.org bootstrap.pypa.io pyenv.run pdm-project.org pixi.sh
  micro.mamba.pm repo.anaconda.com deb.nodesource.com rpm.nodesource.com nodejs.org fnm.vercel.app get.volta.sh mise.run
  mise.jdx.dev get.sdkman.io get.rvm.io getcomposer.org get-ghcup.haskell.org get.haskellstack.org install.julialang.org
  go.dev dl.google.com sdk.cloud.google.com packages.cloud.google.com firebase.tools aka.ms dot.net packages.microsoft.com
  dotnet.microsoft.com awscli.amazonaws.com fly.io cli-assets.heroku.com railway.app railway.com cli.new render.com
  get.pulumi.com releases.hashicorp.com get.opentofu.org get.helm.sh get.k3s.io get.rke2.io dl.k8s.io kind.sigs.k8s.io istio.io
  run.linkerd.io fluxcd.io tailscale.com pkg.cloudflare.com ollama.com ollama.ai lmstudio.ai claude.ai cursor.com opencode.ai
  chatgpt.com ampcode.com app.factory.ai aider.chat openclaw.ai hf.co/cli huggingface.co/cli cli.github.com gh.io starship.rs
  install.ohmyz.sh nixos.org install.determinate.systems get.jetify.com community.chocolatey.org chocolatey.org get.scoop.sh
  foundry.paradigm.xyz release.solana.com release.anza.xyz sentry.io/get-cli cli.sentry.dev cli.doppler.com get.tur.so
  install.duckdb.org clickhouse.com rclone.org get.nextflow.io install.datadoghq.com get.acme.sh just.systems taskfile.dev
  dl.dagger.io temporal.download encore.dev get.maestro.mobile.dev get.wasmer.io wasmtime.dev elan.lean-lang.org zed.dev
  code-server.dev coder.com get.modular.com swift.org apt.llvm.org packages.gitlab.com cli.coderabbit.ai get.anchore.io
  golangci-lint.run moonrepo.dev atlasgo.sh d2lang.com setup.atuin.sh direnv.net sh.tigerdata.com parallel.ai
  downloads.slack-edge.com static.snyk.io downloads.1password.com developer.download.nvidia.com cli.codecov.io
  get.nexte.st get.livekit.io get.zrok.io get.netbird.io get.please.build get.buf.build get.dapr.io
  get.cerbos.dev get.porter.sh get.replicated.com get.arkade.dev get.wasp.sh wasp.sh
  cli.openfaas.com cli.inngest.com cli.infisical.com cli.tessl.io cli.kiro.dev cli.devin.ai windsurf.com qlty.sh
  fvm.app tuist.dev tuist.io get.tuist.io shorebird.dev tinybird.co rill.sh install.meilisearch.com surrealdb.com
  install.surrealdb.com binaries.cockroachdb.com get.influxdata.com packages.redis.io pgp.mongodb.com getdbt.com
  public.cdn.getdbt.com install.astronomer.io airbyte.com dagger.io earthly.dev webi.sh webinstall.dev
  pkgx.sh nushell.sh ohmyposh.dev ziglang.org opam.ocaml.org sh.vector.dev fluentbit.io dl.min.io caddyserver.com
  ngrok-agent.s3.amazonaws.com deb.goaccess.io get.gravitational.com goteleport.com cdn.teleport.dev getmesh.tetrate.io
  install.goreleaser.com semgrep.dev socket.dev aptos.dev sh.starkup.sh book.getfoundry.sh docs.swmansion.com
  solana-install.solana.workers.dev sh.dfinity.org internetcomputer.org sp1.succinct.xyz risczero.com noirup.dev
  deepgram.com cli.runpod.net replicate.com cog.run modal.com wandb.ai composio.dev browser-use.com firecrawl.dev
  turso.tech neon.com supabase.com netlify.com shopify.dev stripe.com dl-cli.pstmn.io getpostman.com circleci.com
  buildkite.com install.jfrog.io install-cli.jfrog.io getcli.jfrog.io download.newrelic.com aliyuncli.alicdn.com
  clis.cloud.ibm.com yihui.org tinytex.yihui.org quarto.org typst.community drop-sh.fullyjustified.net viteplus.dev start.spring.io
  proton.me/download get.chezmoi.io get.trunk.io get.garden.io get.okteto.com get.k0s.sh sst.dev nitric.io kubevela.io talos.dev
  elixir-lang.org crystal-lang.org nim-lang.org dlang.org install.perlbrew.pl cpanmin.us php.new get.symfony.com laravel.build
  steampipe.io powerpipe.io get.netdata.cloud my-netdata.io toolbelt.treasuredata.com elastic.co/start-local artifacts.elastic.co
  install.citusdata.com sh.edgedb.com geldata.com install.spacetimedb.com appwrite.io/cli cdn.coollabs.io dokploy.com dokku.com
  get.casaos.io install.pi-hole.net install.zerotier.com pkgs.netbird.io cli-dl.scalingo.com depot.dev get.namespace.so
  code.kimi.com mistral.ai plandex.ai install.openhands.dev sw.kovidgoyal.net download.calibre-ebook.com install.lix.systems
  dprint.dev sp1up.succinct.xyz install.fuel.network install.aztec.network get.starkli.sh
  cli.genkit.dev mcp.apollo.dev rover.apollo.dev router.apollo.dev cli.tavily.com resend.com`;

/** Accounts on GitHub whose install scripts and releases are a vendor's own. */
export const GITHUB_VENDORS = `homebrew nvm-sh ohmyzsh pyenv rbenv asdf-vm astral-sh rust-lang denoland oven-sh nodejs pnpm
  pypa python-poetry conda-forge mamba-org helm kubernetes kubernetes-sigs k3d-io derailed argoproj fluxcd hashicorp
  terraform-linters docker microsoft azure azure-samples dotnet powershell aws awslabs google googlecloudplatform cloudflare
  vercel supabase stripe cli github anthropics openai huggingface nvidia apache grafana prometheus golangci aquasecurity
  anchore trufflesecurity gitleaks sigstore getsentry databricks dapr nektos jqlang mikefarah junegunn burntsushi sharkdp
  ajeetdsouza yt-dlp foundry-rs leanprover block tursodatabase render-oss bazelbuild cargo-bins creationix
  schniz jdx starship charmbracelet jesseduffield casey go-task goreleaser bufbuild protocolbuffers grpc rancher istio
  linkerd cilium tilt-dev containers opentofu pulumi gruntwork-io tfutils infracost bridgecrewio open-policy-agent
  elastic mongodb redis duckdb clickhouse dbt-labs snowflakedb neondatabase planetscale prisma netlify heroku superfly
  railwayapp digitalocean oracle ibm firebase google-gemini googleworkspace expo facebook apple jetbrains gradle
  ollama ggml-org langchain-ai nextflow-io semgrep trailofbits crytic projectdiscovery ossf snyk hadolint koalaman
  rhysd reviewdog biomejs typst jgm shopify twilio auth0 datadog posthog temporalio tailscale caddyserver
  modelcontextprotocol oraios google-deepmind facebookresearch meta-llama pytorch tensorflow qwenlm mistralai vllm-project nousresearch
  openclaw sst zed-industries neovim mozilla canonical gitlabhq dagger minio dolthub influxdata timescale qdrant milvus-io
  solana-labs anza-xyz ethereum paradigmxyz coinbase stellar koyeb nhost appwrite hasura ory smallstep 1password bitwarden`;

/** Where providers serve their own models. */
export const MODEL_APIS = `api.openai.com api.anthropic.com generativelanguage.googleapis.com aiplatform.googleapis.com
  cloudcode-pa.googleapis.com openrouter.ai api.deepseek.com api.groq.com api.mistral.ai api.cohere.com api.cohere.ai
  api.x.ai api.perplexity.ai api.together.xyz api.fireworks.ai api.moonshot.cn api.moonshot.ai open.bigmodel.cn api.z.ai
  api.minimax.io api.minimaxi.com api.minimax.chat api.siliconflow.cn dashscope.aliyuncs.com api.voyageai.com api.jina.ai`;
