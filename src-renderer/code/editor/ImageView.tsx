import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Failure } from '#renderer/ui/Status.tsx';

/** Drawn on a canvas, so that the page's content policy can go on allowing no images at all. */
export function ImageView({ path, bytes }: { path: string; bytes: Uint8Array<ArrayBuffer> }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [size, setSize] = useState<{ width: number; height: number } | 'unreadable'>();

  useEffect(() => {
    createImageBitmap(new Blob([bytes])).then(
      (bitmap) => {
        const { width, height } = bitmap;
        setSize({ width, height });
        if (canvas.current) Object.assign(canvas.current, { width, height });
        canvas.current?.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
      },
      () => setSize('unreadable'),
    );
  }, [bytes]);

  const shown = typeof size === 'object';
  return (
    <figure className="centered image-view" aria-label={`Image ${path}`}>
      <canvas ref={canvas} hidden={!shown} />
      {shown && <figcaption className="muted">{`${size.width} × ${size.height}`}</figcaption>}
      {size === 'unreadable' && <Failure message="This image is damaged, or is not what its name says." />}
    </figure>
  );
}
