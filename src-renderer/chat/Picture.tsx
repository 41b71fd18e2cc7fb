import type { ReactNode } from 'react';
import type { ResultImage } from '#preload/calls.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { Failure } from '#renderer/ui/Status.tsx';

/** Drawn on a canvas, so that the page's content policy can go on refusing every image address. */
export function Picture({ image: { mediaType, data } }: { image: ResultImage }): ReactNode {
  const { value: bitmap, error } = useRequest(async () =>
    createImageBitmap(new Blob([Uint8Array.fromBase64(data)], { type: mediaType })),
  );
  if (error) return <Failure message="This image is damaged, and cannot be shown." />;
  if (!bitmap) return null;
  const { width, height } = bitmap;
  return (
    <figure className="picture" aria-label={`Image, ${width} by ${height} pixels`}>
      <canvas
        ref={(canvas) => canvas?.getContext('2d')?.drawImage(bitmap, 0, 0)}
        width={width}
        height={height}
      />
    </figure>
  );
}
