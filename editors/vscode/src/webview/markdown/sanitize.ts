import DOMPurify from 'dompurify';

const tags = 'p br hr h1 h2 h3 h4 h5 h6 blockquote ul ol li pre code span em strong s a table thead tbody tr th td';

/** The one way that HTML enters the panel. */
export function sanitize(html: string): DocumentFragment {
  const clean = DOMPurify.sanitize(html, {
    ALLOWED_TAGS: tags.split(' '),
    ALLOWED_ATTR: ['class', 'start', 'href'],
    ALLOW_DATA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  });
  return clean ?? new DocumentFragment();
}
