import { expect, test } from 'vitest';
import { analyse, sourceOf } from '../analyse.ts';
import { exposures } from './access.ts';

// Each line is a command, which is only parsed, and after `=>` what it exposes.
test.each(
  `npm publish --access public => publish
  pnpm -r publish --dry-run
  npm run publish
  cargo +nightly publish -p a => publish
  python -m twine upload dist/a.whl => publish dist/a.whl
  docker push ghcr.io/a/b:1 => publish ghcr.io/a/b:1
  docker push localhost:5000/b
  docker buildx build -t a/b --push . => publish a/b
  gh release create v1 --notes x => publish v1
  gh release create v1 --draft
  gh gist create --public a.txt => publish a.txt
  npx vercel --prod => publish
  vercel deploy
  gh repo edit a/b --visibility=public => visibility a/b
  gh repo edit --description public
  gh api -X PATCH repos/a/b -F private=false => visibility a/b
  aws s3api put-bucket-acl --acl public-read --bucket b => visibility b
  gcloud storage buckets add-iam-policy-binding gs://b --member=allUsers --role=r => visibility gs://b
  gcloud projects add-iam-policy-binding p --member=user:e@example.com --role=r => member user:e@example.com
  gh api --method PUT /repos/a/b/collaborators/eve => member eve
  gh api repos/a/b/collaborators
  gh api repos/a/b/transfer -f new_owner=eve => member a/b
  npm owner add eve a => member eve
  kubectl create clusterrolebinding x --clusterrole=admin --user=eve => member eve
  gh repo deploy-key add k.pub --allow-write => key k.pub
  curl -d '{}' https://api.github.com/repos/a/b/hooks => key a/b
  curl -X POST https://gitlab.com/api/v4/projects/a%2Fb/deploy_keys => key a/b
  gh secret set TOKEN --body x => key TOKEN
  aws iam create-access-key --user-name ci => key ci
  gh api -XDELETE repos/{owner}/{repo}/branches/main/protection => protection main
  gh api repos/a/b/branches/main/protection
  gh api repos/a/b/issues/1/comments -f body=public=true
  gh pr merge 4 --admin => protection 4
  gh pr create --title 'npm publish' --body x`
    .split('\n')
    .map((row) => row.trim().split(' => ')),
)('%s', async (line, wanted = '') => {
  const { effects } = await analyse([sourceOf(line)]);
  const found = effects.flatMap(exposures).map(({ kind, target }) => `${kind} ${target}`.trim());
  expect([...new Set(found)].join(', ')).toBe(wanted);
});
