const response = await fetch('https://api.github.com/search/issues?q=is:pr+is:open+review-requested:@me', {
  headers: { authorization: `Bearer ${process.env.GITHUB_TOKEN}` },
});
const { items } = await response.json();
for (const { title, html_url } of items) console.log(title, html_url);
