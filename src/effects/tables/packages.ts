/** Much-installed packages of npm and PyPI whose names are long enough that a slip in one is no accident. */
export const POPULAR_PACKAGES = `aiohttp anthropic beautifulsoup4 boto3 botocore certifi click colorama cryptography
  datasets discord django fastapi flask httpx huggingface jinja2 jupyter keras langchain markdown matplotlib networkx
  notebook numpy openai opencv openpyxl pandas paramiko pdfplumber pillow playwright plotly psutil psycopg2 pydantic
  pygame pyinstaller pymongo pypdf pytest pyyaml redis reportlab requests scikit scipy scrapy seaborn selenium setuptools
  sqlalchemy streamlit tensorflow tiktoken torch torchvision transformers urllib3 uvicorn virtualenv websocket websockets
  angular axios babel bcrypt bootstrap chalk cheerio commander cookie crypto cypress debug devtools dotenv electron
  esbuild eslint ethers express fastify firebase graphql inquirer jquery jsonwebtoken lodash mocha moment mongodb
  mongoose mysql nodemailer nodemon postcss prettier prisma puppeteer react redux request rimraf rollup semver sequelize
  sharp socket solana sqlite3 stripe supabase svelte tailwindcss typescript underscore vercel vitest webpack wrangler`;
