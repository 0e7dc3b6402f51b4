/** Much-read sites of documentation, reference and news. Each entry covers the hosts under it. */
export const REFERENCE_SITES = `github.com githubusercontent.com gitlab.com bitbucket.org codeberg.org git-scm.com
  stackoverflow.com stackexchange.com superuser.com serverfault.com askubuntu.com mozilla.org w3.org whatwg.org ietf.org
  rfc-editor.org caniuse.com web.dev chromium.org developer.chrome.com python.org nodejs.org typescriptlang.org go.dev
  rust-lang.org docs.rs ruby-lang.org rubyonrails.org php.net kotlinlang.org swift.org openjdk.org oracle.com
  cppreference.com gnu.org kernel.org man7.org archlinux.org apache.org postgresql.org mysql.com sqlite.org mongodb.com
  redis.io docker.com kubernetes.io helm.sh hashicorp.com terraform.io nginx.org react.dev vuejs.org angular.dev
  svelte.dev nextjs.org vite.dev vitest.dev jestjs.io playwright.dev eslint.org tailwindcss.com bun.sh deno.com pnpm.io
  djangoproject.com palletsprojects.com pytorch.org tensorflow.org numpy.org scipy.org pydata.org scikit-learn.org
  huggingface.co kaggle.com paperswithcode.com spring.io brew.sh astral.sh google.com bing.com duckduckgo.com baidu.com
  yahoo.com microsoft.com apple.com android.com amazon.com cloudflare.com stripe.com anthropic.com claude.com openai.com
  vercel.com wikipedia.org wikimedia.org wikidata.org wiktionary.org britannica.com archive.org openstreetmap.org
  arxiv.org biorxiv.org doi.org crossref.org orcid.org dblp.org semanticscholar.org openreview.net aclanthology.org
  acm.org ieee.org nature.com science.org sciencedirect.com springer.com wiley.com jstor.org researchgate.net
  youtube.com reddit.com x.com twitter.com linkedin.com facebook.com instagram.com ycombinator.com medium.com imdb.com
  tripadvisor.com booking.com yelp.com ebay.com bbc.com bbc.co.uk reuters.com apnews.com nytimes.com theguardian.com
  cnn.com bloomberg.com ft.com wsj.com who.int un.org worldbank.org europa.eu gov gov.uk`;
